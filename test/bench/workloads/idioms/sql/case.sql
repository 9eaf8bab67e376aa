select case when size<1000 then 'small' when size<100000 then 'mid' else 'big' end, sum(revenue*1.2) from 'visits.parquet' group by 1
