select count(*), sum(length(upper(country||'-'||substring(url,21,4)))) from 'visits.parquet'
