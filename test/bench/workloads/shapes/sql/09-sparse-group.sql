SELECT site, sum(clicks), avg(score), count(label) FROM 'sparse.parquet' GROUP BY 1 ORDER BY 1;
