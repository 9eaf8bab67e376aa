select count(*) from 'visits.parquet'
