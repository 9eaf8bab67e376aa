select device,count(*) from 'visits.parquet' where ts>=1700100000000 and ts<1700110000000 group by 1
