from 'visits.parquet' where user_id=10000000700
