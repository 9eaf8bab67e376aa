t = LOAD 'orders.jsonl' USING JsonLoader('id:int, buyer:(country:chararray, tier:int), items:{(sku:chararray, count:int)}, tags:[chararray]');
STORE t INTO 'orders' USING org.apache.hadoop.zebra.pig.TableStorer('$WITH');
