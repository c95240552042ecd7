id: tables
title: Tables
kind: function
prompt: Give them.
call: tables()
groups: [{name: all, points: 2, cases: [{}]}]
