INSERT OVERWRITE DIRECTORY '$DATA/spark/users' USING parquet SELECT * FROM users_text ORDER BY user_id;
