select count(*), max(n) from (select count(*) n from 'visits.parquet' group by regexp_extract(url,'org/([^/]+)/',1))
