select count(*),max(n) from (select count(*) n from 'visits.parquet' group by ts//60000)
