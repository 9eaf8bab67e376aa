SELECT country, count(DISTINCT user_id) FROM parquet.`$DATA/spark/visits` GROUP BY 1 ORDER BY 1;
