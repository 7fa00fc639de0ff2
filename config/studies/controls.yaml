# Can the verdict be trusted? It must find nothing in noise, and find the razor where a small tree
# was planted. On the paper's data, K is also taken with the blocks written in other ways.
study: controls
question: Does the test stay silent on noise, and find a razor that was planted?
datasets: [noise, planted, pima, iris, new-thyroid, glass-with-id, glass, credit, hypothyroid]
measures: [k_complexity, k_undelimited, k_reversed, k_sorted, k_shuffled, k_table_test,
  k_conditional, nodes, mdl]
catalogue:
  noise: {models: [cart-full, depth-3]}
  planted: {models: [cart-full, depth-3]}
