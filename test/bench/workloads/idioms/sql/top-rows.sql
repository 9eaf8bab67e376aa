from 'visits.parquet' order by revenue desc nulls last, ts limit 10
