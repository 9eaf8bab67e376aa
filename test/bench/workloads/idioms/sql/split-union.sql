select device,sum(size) from (select device,size from 'visits.parquet' where status=200 union all select device,-size from 'visits.parquet' where status!=200) group by 1
