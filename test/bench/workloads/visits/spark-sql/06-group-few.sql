SELECT country, device, count(*), avg(revenue), max(size) FROM parquet.`$DATA/spark/visits` GROUP BY ALL ORDER BY 1, 2;
