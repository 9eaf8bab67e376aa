select count(*),sum(s) from (select unnest(max(size,3)) s from 'visits.parquet' group by country)
