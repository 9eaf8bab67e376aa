SELECT segment, sum(size), avg(age) FROM parquet.`$DATA/spark/visits_sorted` JOIN parquet.`$DATA/spark/users` USING (user_id) GROUP BY 1 ORDER BY 1;
