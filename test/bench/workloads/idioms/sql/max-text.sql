select country,max(url),min(query) from 'visits.parquet' group by 1
