select count(*), sum(s) from (select sum(size) s from 'visits.parquet' group by cube(country,device))
