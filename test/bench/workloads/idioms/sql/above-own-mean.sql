select count(*) from (select size, avg(size) over (partition by country) m from 'visits.parquet') where size>m
