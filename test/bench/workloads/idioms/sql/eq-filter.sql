select count(*),sum(size) from 'visits.parquet' where device='tv' and country in ('loka','lomi') and status!=200
