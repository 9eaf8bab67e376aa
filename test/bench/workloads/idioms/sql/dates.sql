select hour(epoch_ms(ts)), count(*) from 'visits.parquet' group by 1
