select count(*),sum(n) from (select length(string_agg(device,',')) n from 'visits.parquet' group by user_id)
