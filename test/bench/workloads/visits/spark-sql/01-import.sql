INSERT OVERWRITE DIRECTORY '$DATA/spark/visits' USING parquet SELECT * FROM visits_text;
