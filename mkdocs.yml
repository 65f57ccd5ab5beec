site_name: Hoyle
site_description: Board and card games from plain-text rule files
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
markdown_extensions:
  - tables
  - toc: {permalink: true}
  - pymdownx.highlight
  - pymdownx.superfences
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options: {show_source: false, show_root_heading: true, members_order: source}
nav:
  - index.md
  - install.md
  - Writing rules:
      - tutorial.md
      - cookbook.md
      - variants.md
      - testing.md
      - translating.md
      - cli.md
      - editors.md
  - The language:
      - language.md
      - seats.md
      - tables.md
      - zones.md
      - piles.md
      - board.md
      - grids.md
      - links.md
      - dice.md
      - variables.md
      - expressions.md
      - collections.md
      - positions.md
      - actions.md
      - choices.md
      - flow.md
      - triggers.md
      - cards.md
      - laws.md
      - endings.md
      - secrets.md
      - questions.md
      - drawing.md
      - examples.md
  - Games:
      - games/gallery.md
      - games/keezen.md
      - games/parkkipeli.md
      - games/others.md
  - Python:
      - quickstart.md
      - library.md
      - referee.md
      - bots.md
      - lab.md
      - learning.md
      - engines.md
  - Front ends:
      - embedding.md
      - export.md
      - protocol.md
      - table.md
      - hosting.md
      - page.md
  - Reference:
      - api.md
      - limits.md
      - performance.md
      - architecture.md
