select count(*), sum(floor(sqrt(size)*ln(size+1)+abs(revenue-5)+0.5)::bigint) from 'visits.parquet'
