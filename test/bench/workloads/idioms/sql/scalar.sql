select count(*) from 'visits.parquet' where revenue>(select avg(revenue) from 'visits.parquet')
