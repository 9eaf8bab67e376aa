select * from (from 'visits.parquet' using sample 1% (bernoulli)) where length(url)+length(query)>1000
