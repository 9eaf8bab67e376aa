SELECT word, count(*) AS n FROM (SELECT explode(split(query, ' ')) AS word FROM parquet.`$DATA/spark/visits`) GROUP BY 1 ORDER BY n DESC, word LIMIT 10;
