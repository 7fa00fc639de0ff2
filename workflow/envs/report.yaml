# Used only with --software-deployment-method conda. The report needs nothing else.
channels: [conda-forge]
dependencies: [python=3.11, jinja2]
