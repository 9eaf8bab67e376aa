select count(*),sum(age) from (select user_id,count(*) n from 'visits.parquet' group by 1) full join 'users.parquet' using(user_id)
