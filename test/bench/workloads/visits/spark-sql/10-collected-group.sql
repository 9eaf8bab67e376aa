SELECT user_id, sum(size) AS total, max(ts) - min(ts) FROM parquet.`$DATA/spark/visits_sorted` GROUP BY 1 HAVING total > 2700000 ORDER BY 1;
