benchstitch.receive({{ name | tojson }}, {{ value | tojson }});
