"""The Toolshop API, on this machine only. Run `python server.py [PORT]`; orders last until it stops."""

import json
import sys
from contextlib import suppress
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

Record = dict[str, Any]
Answer = tuple[int, Record | None]

SITE = "https://toolshop.example"
HOURS = {"Saturday": "09:00 to 14:00", "Sunday": "closed"}
PRODUCTS: dict[int, Record] = {
    number: {
        "id": number,
        "name": name,
        "summary": summary,
        "price": price,
        "inStock": stock,
        "url": f"{SITE}/products/{number}",
    }
    for number, name, summary, price, stock in (
        (101, "Block plane", "Low angle, for end grain and chamfers.", 64.0, 7),
        (102, "Jack plane", "Flattens rough boards quickly.", 139.0, 3),
        (103, "Bench chisel, 12 mm", "Bevel edged, with an ash handle.", 21.5, 24),
        (104, "Mortise chisel, 8 mm", "Thick enough to lever out waste.", 38.0, 0),
        (105, "Dovetail saw", "Fine teeth and a brass back.", 72.0, 5),
        (106, "Bar clamp, 600 mm", "Stays square under pressure.", 18.9, 40),
    )
}
ORDERS: dict[int, Record] = {}


def find_products(search: str, max_price: float) -> Answer:
    words = [word.removesuffix("s") for word in search.lower().split()]
    named = [p for p in PRODUCTS.values() if not words or any(word in p["name"].lower() for word in words)]
    return 200, {"products": [product for product in named if product["price"] <= max_price]}


def place_order(product_id: int, quantity: int, status: str = "packing") -> Answer:
    product = PRODUCTS.get(product_id)
    if product is None:
        return 404, {"message": f"The catalogue has no product {product_id}."}
    if not 0 < quantity <= product["inStock"]:
        return 409, {"message": f"The shop has {product['inStock']} of those."}
    product["inStock"] -= quantity
    number = 5001 + len(ORDERS)
    ORDERS[number] = {
        "id": number,
        "title": f"{quantity} × {product['name']}",
        "productId": product_id,
        "quantity": quantity,
        "status": status,
        "arrivesOn": (date.today() + timedelta(days=3)).isoformat(),
        "url": f"{SITE}/orders/{number}",
    }
    return 201, ORDERS[number]


def cancel_order(order: Record) -> Answer:
    if order["status"] != "packing":
        return 409, {"message": f"That order is already {order['status']}."}
    order["status"] = "cancelled"
    PRODUCTS[order["productId"]]["inStock"] += order["quantity"]
    return 204, None


def route(method: str, target: str, body: bytes) -> Answer:
    url = urlsplit(target)
    query = dict(parse_qsl(url.query))
    match method, url.path.split("/")[1:]:
        case "GET", ["api", "products"]:
            return find_products(query.get("search", ""), float(query.get("maxPrice", "inf")))
        case "GET", ["api", "hours"]:
            return 200, {"day": query["day"], "hours": HOURS.get(query["day"], "08:00 to 18:00")}
        case "POST", ["api", "orders"]:
            wanted = json.loads(body)
            return place_order(int(wanted["productId"]), int(wanted["quantity"]))
        case "GET" | "DELETE", ["api", "orders", number] if int(number) in ORDERS:
            order = ORDERS[int(number)]
            return (200, order) if method == "GET" else cancel_order(order)
    return 404, {"message": "There is nothing at that address."}


class Handler(BaseHTTPRequestHandler):
    def answer(self) -> None:
        try:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, record = route(self.command, self.path, body)
        except (KeyError, TypeError, ValueError):
            status, record = 400, {"message": "A value is missing or has the wrong form."}
        content = b"" if record is None else json.dumps(record).encode()
        self.send_response(status)
        if content:
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_DELETE = answer


if __name__ == "__main__":
    place_order(105, 1, "on its way")
    server = HTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 7071), Handler)
    print(f"Listening on http://127.0.0.1:{server.server_port}", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()
