SELECT url, count(*) AS n FROM parquet.`$DATA/spark/visits` GROUP BY url ORDER BY n DESC, url LIMIT 10;
