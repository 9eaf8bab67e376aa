select device,count(distinct user_id),count(distinct country),sum(size) from 'visits.parquet' group by 1
