select strftime(epoch_ms(ts),'%Y-%m-%d %H'),count(*) from 'visits.parquet' group by 1
