select count(*) from 'visits.parquet' join (select name from 'users.parquet' group by 1) on query=name
