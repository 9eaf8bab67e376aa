select count(*),max(n),max(a),max(t) from (select count(*) n, avg(revenue) a, min(ts) t from 'visits.parquet' group by user_id)
