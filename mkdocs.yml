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
      - language.md
      - cards.md
      - piles.md
      - grids.md
      - links.md
      - positions.md
      - dice.md
      - drawing.md
      - laws.md
      - secrets.md
      - questions.md
      - variants.md
      - testing.md
      - translating.md
      - cli.md
      - editors.md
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
