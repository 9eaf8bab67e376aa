select count(*), sum(s) from (select arg_min(size,ts) s from 'visits.parquet' group by user_id)
