COPY (select ts,name,revenue from 'visits.parquet' join 'users.parquet' using(user_id)) TO 'joined.parquet'
