INSERT OVERWRITE DIRECTORY '$DATA/spark/visits_sorted' USING parquet SELECT * FROM parquet.`$DATA/spark/visits` ORDER BY user_id;
