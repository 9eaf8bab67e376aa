select count(*) from (select distinct country,device,size from 'visits.parquet')
