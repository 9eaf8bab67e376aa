INSERT OVERWRITE DIRECTORY '$DATA/spark/out' USING csv OPTIONS (sep '\t') SELECT * FROM parquet.`$DATA/spark/visits`;
