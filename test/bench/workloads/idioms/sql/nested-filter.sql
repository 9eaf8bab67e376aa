select country,count(*) filter(status>=400),count(*) from 'visits.parquet' group by 1
