select count(*), sum((status::varchar||size::varchar)::bigint) from 'visits.parquet'
