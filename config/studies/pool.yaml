study: pool
question: Among many trees that all fit the training rows, does the simpler one predict better?
datasets: [keel, pima, iris, new-thyroid, glass, credit, hypothyroid]
max_rows: 1500
splitter: stratified
splits: 5
pool: 40
chunk: 200
models: [cart-full]
measures: [k_conditional, k_complexity, k_table_test, nodes, mdl]
