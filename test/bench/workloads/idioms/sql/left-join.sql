select count(*) from 'visits.parquet' v left join (from 'users.parquet' where age>60) a using(user_id) where a.name is null
