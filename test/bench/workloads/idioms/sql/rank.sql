select count(*), sum(r) from (select rank() over (order by size desc) r from 'visits.parquet')
