select count(*), count(length(replace(lower(trim(query)),' ',''))+strpos(url[21:],'/')) from 'visits.parquet'
