select count(*),max(n) from (select count(*) n from 'visits.parquet' group by split_part(url,'/',4))
