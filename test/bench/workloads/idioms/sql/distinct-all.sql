select count(*) from (select distinct * from 'visits.parquet')
